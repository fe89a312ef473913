"""The command line, the editor, and the views that both use."""
