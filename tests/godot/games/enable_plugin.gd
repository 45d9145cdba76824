@tool
extends EditorPlugin
## Ticks the addon's box in the editor, as a user does, and prints what that did.


func _ready() -> void:
	await get_tree().process_frame
	EditorInterface.set_plugin_enabled("statescope", true)
	var found := {menu = false}
	for setting: String in ["autoload/Statescope", "statescope/server/url"]:
		found[setting] = ProjectSettings.get_setting(setting)
	for menu: PopupMenu in EditorInterface.get_base_control().find_children("*", "PopupMenu", true, false):
		for index: int in menu.item_count:
			found.menu = found.menu or "Statescope" in menu.get_item_text(index)
	print(JSON.stringify(found))
