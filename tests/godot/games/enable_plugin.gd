@tool
extends EditorPlugin
## Ticks the addon's box in the editor and picks its menu item, as a user does, and prints what came of it.


func _ready() -> void:
	await get_tree().process_frame
	EditorInterface.set_plugin_enabled("statescope", true)
	var found := {}
	for setting: String in ["autoload/Statescope", "statescope/server/url"]:
		found[setting] = ProjectSettings.get_setting(setting)
	for menu: PopupMenu in EditorInterface.get_base_control().find_children("*", "PopupMenu", true, false):
		for index: int in menu.item_count:
			if "Statescope" in menu.get_item_text(index):
				menu.index_pressed.emit(index)
	while not found.has("dialog"):
		var added: Node = await get_tree().node_added
		var dialog := added as AcceptDialog
		if dialog and dialog.title == "Statescope":
			found.dialog = dialog.dialog_text
	print(JSON.stringify(found))
