"""The configs, installed as `ctrnet.configs`."""
