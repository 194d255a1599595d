#!/bin/sh
# Runs the server so that a write past its file-size limit fails, as on a full disk, rather than
# ending the process.
trap '' XFSZ
exec "$SERVER" "$@"
