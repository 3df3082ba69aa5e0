#!/bin/sh
# Dumps Reckon's database into a folder, and removes the older dumps there. The worker may be running.
set -eu

if [ $# -lt 2 ] || [ $# -gt 3 ]; then
  echo "Usage: $0 DATABASE FOLDER [DUMPS_TO_KEEP]" >&2
  exit 2
fi
database=$1 folder=$2 keep=${3:-7}
case $keep in
  *[!0-9]* | 0*) echo "The number of dumps to keep must be 1 or more, not \"$keep\"." >&2; exit 2 ;;
esac

umask 077
mkdir -p "$folder"
dump=$folder/reckon-$(date -u +%Y%m%dT%H%M%SZ).dump
# Only a finished dump gets its name, so a failed one never pushes out a good one.
trap 'rm -f "$dump.partial"' EXIT
pg_dump --format=custom --dbname="$database" >"$dump.partial"
sync "$dump.partial"
mv "$dump.partial" "$dump"

set -- "$folder"/reckon-[0-9]*T*Z.dump
while [ $# -gt "$keep" ]; do
  [ "$1" = "$dump" ] || rm -- "$1"
  shift
done
echo "$dump"
