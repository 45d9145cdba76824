extends Node
## Prints, as one line of JSON, what parts of the addon make of the arguments after "--".

const Address := preload("res://addons/statescope/link/address.gd")
const Launcher := preload("res://addons/statescope/editor/launcher.gd")
const Settings := preload("res://addons/statescope/settings.gd")


func _ready() -> void:
	var arguments := Array(OS.get_cmdline_user_args())
	var part: String = arguments.pop_front()
	print(JSON.stringify(await callv("_" + part, [arguments])))
	get_tree().quit()


func _addresses(urls: Array) -> Array:
	return urls.map(func(url: String) -> String: return Address.new(url).socket() if Address.new(url).is_valid else "")


func _release(_arguments: Array) -> Dictionary:
	var settings := Settings.new(false)
	return {records = settings.records, control = settings.allows_control}


func _launch(_arguments: Array) -> Dictionary:
	var launcher := Launcher.new()
	add_child(launcher)
	var fault := await launcher.reach(Address.new(Settings.new().text("server/url")), "")
	return {fault = fault, started = launcher.started}
