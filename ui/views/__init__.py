"""Results as text for people. Views return lines and print nothing."""
