"""The page of `ctrnet ui`. Only `page` and `server` need Gradio."""
