extends RefCounted


## The text as a name that Playact's language can read, with _ for each other character.
static func identifier(text: String) -> String:
	var name := ""
	for letter in text:
		name += letter if ("_" + letter).is_valid_unicode_identifier() else "_"
	return name if name.is_valid_unicode_identifier() else "_" + name
