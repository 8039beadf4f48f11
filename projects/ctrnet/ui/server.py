"""Serving the page to this computer alone, and leaving no file behind."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from ctrnet.apis.runtime import load_pipeline
from ctrnet.errors import CTRNetError
from ctrnet.io.weights import DEFAULT_MODEL

HOST = "127.0.0.1"


@contextmanager
def private_folder() -> Iterator[Path]:
    """Gradio serves this folder, and every temporary file of the process goes into it."""
    with tempfile.TemporaryDirectory(prefix="ctrnet-ui-", ignore_cleanup_errors=True) as folder:
        for name in [name for name in os.environ if name.startswith("GRADIO_")]:
            del os.environ[name]  # settings meant for other apps could expose more files
        # Gradio checks on itself over HTTP, which must not go to a proxy.
        os.environ.update(GRADIO_TEMP_DIR=folder, GRADIO_ANALYTICS_ENABLED="False", no_proxy="*")
        tempfile.tempdir = folder
        yield Path(folder)


def start(folder: Path, port: int | None = None, device: str | None = None) -> str:
    """Serve the page from a thread until the process ends, and return its address.

    Args:
        folder: From `private_folder`, whose settings Gradio reads as it is imported.
    """
    import gradio as gr
    from starlette.middleware import Middleware
    from starlette.middleware.trustedhost import TrustedHostMiddleware

    from ctrnet.ui.page import HERE, Page

    pipelines = cache(partial(load_pipeline, device=device))
    pipelines(DEFAULT_MODEL)
    with gr.Blocks(title="ctrnet", analytics_enabled=False, fill_width=True) as blocks:
        Page(folder, pipelines)
    # A web site could reach the server by pointing its own name at this address.
    local_names = Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])
    try:
        _, address, _ = blocks.launch(
            server_name=HOST,
            server_port=port,
            share=False,
            app_kwargs={"middleware": [local_names]},
            prevent_thread_lock=True,
            quiet=True,
            footer_links=[],
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            theme=gr.themes.Default(
                primary_hue="indigo", font=["system-ui", "sans-serif"], font_mono="monospace"
            ),
            css_paths=HERE / "page.css",
        )
    except (OSError, OverflowError) as error:
        raise CTRNetError(
            f"cannot listen on port {port or 7860}; choose another with --port"
        ) from error
    return address
