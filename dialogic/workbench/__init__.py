"""The workbench: a local server, and the page on which a whole study is coded."""
