#!/bin/sh
# Runs the binary as if its config had been forgotten.
unset EVENMATCH_CONFIG
exec "$BINARY" "$@"
