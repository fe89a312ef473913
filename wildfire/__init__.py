"""A firefighting team against a spreading fire. It is handed its routers."""
