"""What is built on solving and checking: batches, sweeps, marking and more. Nothing here prints."""
