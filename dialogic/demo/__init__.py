"""The Gradio demo, for a Space and for `dialogic demo`."""
