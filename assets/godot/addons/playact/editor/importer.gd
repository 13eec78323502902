@tool
extends EditorImportPlugin
## Imports libraries and exported casts without their demonstrations, which a game does not need.


func _get_importer_name() -> String:
	return "playact.library"


func _get_visible_name() -> String:
	return "Playact library"


func _get_recognized_extensions() -> PackedStringArray:
	return ["library.json", "cast.json"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "Resource"


func _get_preset_count() -> int:
	return 0


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _import(
	source: String,
	target: String,
	_options: Dictionary,
	_variants: Array[String],
	_generated: Array[String],
) -> Error:
	var library := PlayactLibrary.open(source)
	if not library.error.is_empty():
		push_error("Playact: %s: %s" % [source, library.error])
		return ERR_PARSE_ERROR
	return ResourceSaver.save(library, "%s.%s" % [target, _get_save_extension()])
