extends Node
## A game that takes orders on its standard input. The order "walk 3" calls order_walk(3), and the
## Nth order is answered with a line that starts "N: ".

## After these, the game's thread stops until the next order, as in a long load.
var holding_orders: Array[String] = ["hold"]

var _reader := Thread.new()
var _mutex := Mutex.new()
var _lines: Array[String] = []
var _count := 0
var _is_busy := false


func _enter_tree() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	print("recording ", Statescope.recording())
	_reader.start(_read)


func _process(_delta: float) -> void:
	var words := PackedStringArray() if _is_busy else _next_line().split(" ", false)
	if words.is_empty():
		return
	_is_busy = true
	var numbers := Array(words.slice(1)).map(func(word: String) -> int: return word.to_int())
	var answer: Variant = await callv("order_" + words[0].replace("-", "_"), numbers)
	_count += 1
	print("%d: %s" % [_count, "" if answer == null else answer])
	_is_busy = false
	while words[0] in holding_orders and _lines.is_empty():
		OS.delay_msec(5)


func order_hold() -> void:
	pass


func order_quit() -> void:
	_reader.wait_to_finish()
	get_tree().quit()


func order_frames(count: int) -> void:
	for _frame: int in count:
		await get_tree().process_frame


func _next_line() -> String:
	_mutex.lock()
	var line: String = _lines.pop_front() if _lines else ""
	_mutex.unlock()
	return line


func _read() -> void:
	var line := ""
	while line != "quit":
		line = OS.read_string_from_stdin().strip_edges()
		line = line if line else "quit"
		_mutex.lock()
		_lines.append(line)
		_mutex.unlock()
