@tool
extends Node
## Sees that a server is running, for the editor's menu item.

const SsAddress := preload("../link/address.gd")

const _ANSWER_SECONDS := 3.0
const _START_MS := 20000

## The process id of the server that was last started here.
var started := 0


## Starts a local server unless one answers. Gives "", or what the user can do instead.
func reach(address: SsAddress, program: String) -> String:
	if not address.is_valid:
		return "The server's URL should be like http://127.0.0.1:7867.\nCheck the project's settings and STATESCOPE_URL."
	# Another machine's server is not ours to start, and the browser says best what is wrong with it.
	if address.secure or not address.is_loopback() or await _answers(address):
		return ""
	var path := program if program else _find_on_path()
	if not FileAccess.file_exists(path):
		return (
			"No server answers at %s, " % address.dashboard()
			+ "and the program \"%s\" was not found.\n" % (program if program else "statescope")
			+ "It comes in Statescope's release archive, and scripts/demo in its repository builds it.\n"
			+ "Put it on the PATH, or name it in Editor Settings > Statescope > Program."
		)
	if started <= 0 or not OS.is_process_running(started):
		started = OS.create_process(path, ["serve", "--port", str(address.port)])
	var deadline := Time.get_ticks_msec() + _START_MS
	while started > 0 and OS.is_process_running(started) and Time.get_ticks_msec() < deadline:
		if await _answers(address):
			print("Statescope serves %s as process %d, which outlives the editor." % [address.dashboard(), started])
			return ""
		await get_tree().create_timer(0.1).timeout
	return "The server did not start. To see why, run:\n%s serve --port %d" % [path, address.port]


func _answers(address: SsAddress) -> bool:
	var request := HTTPRequest.new()
	request.timeout = _ANSWER_SECONDS
	add_child(request)
	var answered := false
	if request.request(address.dashboard()) == OK:
		var reply: Array = await request.request_completed
		answered = reply[0] == HTTPRequest.RESULT_SUCCESS
	request.queue_free()
	return answered


func _find_on_path() -> String:
	var is_windows := OS.get_name() == "Windows"
	for folder: String in OS.get_environment("PATH").split(";" if is_windows else ":", false):
		var path := folder.path_join("statescope.exe" if is_windows else "statescope")
		if folder.is_absolute_path() and FileAccess.file_exists(path):
			return path
	return ""
