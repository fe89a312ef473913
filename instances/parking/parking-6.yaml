# Six CCVs have only four plans, so min-conflicts often has to restart.
kind: parking
size: 6
