#!/bin/sh
# Puts Playact in this user's application menu, or with --remove takes it out again. Projects are never touched.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
program=$HOME/.local/bin/playact
entry=$data/applications/playact.desktop
icon=$data/icons/hicolor/scalable/apps/playact.svg
types=$data/mime/packages/playact.xml

# Tells the desktop which files open in Playact. One that lacks these tools does without.
refresh() {
    update-mime-database "$data/mime" 2>/dev/null || true
    update-desktop-database "$data/applications" 2>/dev/null || true
}

case ${1-} in
"") ;;
--remove)
    rm -f "$program" "$entry" "$icon" "$types"
    refresh
    echo "Playact is removed. Your projects are where they were."
    exit
    ;;
*)
    echo "usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac

mkdir -p "$(dirname "$program")" "$(dirname "$entry")" "$(dirname "$icon")" "$(dirname "$types")"
# By a rename, since a program that is running cannot be written over.
cp "$here/playact" "$program.new"
mv "$program.new" "$program"
cp "$here/playact.svg" "$icon"
cp "$here/playact.xml" "$types"

# A desktop session may not have ~/.local/bin in its PATH, so the entry names the program in full. The desktop
# entry specification escapes a quoted argument once, and then the whole value again.
quoted=$(printf '%s' "$program" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
{
    grep -v '^Exec=' "$here/playact.desktop"
    printf 'Exec="%s" %%f\n' "$quoted"
} >"$entry"
refresh
echo "Playact is in your application menu, and its command is $program."
