#!/bin/sh
# Builds an archive for each platform, with the manual, the recipes and shell completions.
set -eu

case ${1-} in
  v[0-9]*[!0-9A-Za-z.+-]* | "") valid=false ;;
  v[0-9]*) valid=true ;;
  *) valid=false ;;
esac
if ! $valid || [ $# -lt 2 ]; then
  echo "Usage: $0 VERSION FOLDER [OS/ARCH...], with a version such as v1.2.0" >&2
  exit 2
fi
version=$1
mkdir -p "$2"
folder=$(cd "$2" && pwd)
shift 2
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
build() {
  CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X reckon/internal/cli.release=$version" -o "$1" .
}

package=$work/reckon-$version
mkdir -p "$package/completions"
# By their endings, since a checkout that runs a recipe has its .env and keys in deploy/.
find README.md reckon.schema.json docs deploy examples -type f ! -name release.sh |
  grep -E '\.(conf|json|md|png|service|sh|sql|timer|tpl|ya?ml)$' >"$work/files"
tar -cf "$work/files.tar" -T "$work/files"
tar -xf "$work/files.tar" -C "$package"
# The machine's own build writes the completions, which are the same everywhere.
build "$package/reckon"
"$package/reckon" completion bash >"$package/completions/reckon.bash"
"$package/reckon" completion zsh >"$package/completions/_reckon"
"$package/reckon" completion fish >"$package/completions/reckon.fish"

for platform; do
  (export GOOS="${platform%/*}" GOARCH="${platform#*/}" && build "$package/reckon")
  archive=$folder/reckon-$version-${platform%/*}-${platform#*/}.tar.gz
  tar -czf "$archive" -C "$work" "reckon-$version"
  echo "$archive"
done

cd "$folder"
checksum=$(command -v sha256sum || echo "shasum -a 256")
$checksum "reckon-$version"-*.tar.gz >"reckon-$version.sha256"
