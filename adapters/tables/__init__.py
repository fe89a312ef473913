"""The tables that users keep, in CSV files and workbooks."""
