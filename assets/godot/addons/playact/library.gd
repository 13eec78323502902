@tool
class_name PlayactLibrary
extends Resource
## Learned behaviors, or an exported cast.
##
## The editor imports every [code]*.library.json[/code] and [code]*.cast.json[/code] as one.

const NO_EXTENSION := "the native extension is not loaded; see addons/playact/bin"

@export_storage var text: String
## Why it could not be read, if it could not.
var error: String


## Reads a file that was not imported, such as one under [code]user://[/code].
static func open(path: String) -> PlayactLibrary:
	var library := PlayactLibrary.new()
	if not ClassDB.class_exists(&"PlayactNativeSession"):
		library.error = NO_EXTENSION
	elif not FileAccess.file_exists(path):
		library.error = "there is no such file"
	else:
		var session: RefCounted = ClassDB.instantiate(&"PlayactNativeSession")
		var shipped: Dictionary = session.for_shipping(FileAccess.get_file_as_string(path))
		library.text = shipped.get("text", "")
		library.error = shipped.get("error", "")
	return library


## The file at [param path], which may be newer than its import. An export has only the import.
static func find(path: String) -> PlayactLibrary:
	var imported: PlayactLibrary = null
	if not FileAccess.file_exists(path) and ResourceLoader.exists(path):
		imported = load(path) as PlayactLibrary
	return imported if imported else open(path)
