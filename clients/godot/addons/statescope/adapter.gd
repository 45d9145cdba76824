extends RefCounted
## Tells Statescope about one state machine of the game, and drives it.
##
## Extend this file by its path, override what applies, and pass an instance to
## [code]Statescope.add()[/code]. An adapter never changes the game unless a command asks it to, and
## keeps nothing alive: it holds a RefCounted only by [method @GlobalScope.weakref].

# A game's class_name outranks a constant where a type is named, hence the prefix throughout.
const SsChart := preload("chart.gd")
const SsMachine := preload("machine.gd")

## Flags for [method supports].
const SEND := 1
const FORCE := 2
## The state is sampled, so a brief one may be missing.
const POLLED := 4
## The machine may take events that [method describe] could not list.
const OPEN_EVENTS := 8

## Shared by all machines with the same [method chart_key]. Set before [method describe].
var chart: SsChart
## Where the adapter reports to. Set before [method start].
var machine: SsMachine


## The object that is the machine, or null once it is freed, which ends the machine.
func subject() -> Object:
	return null


## The node that the machine belongs to. Its label is drawn there.
func owner() -> Node:
	return subject() as Node


func machine_name() -> String:
	var node := owner()
	return String(node.name) if node else chart_name()


## Machines with equal keys share a chart.
func chart_key() -> String:
	return chart_name()


func chart_name() -> String:
	return "Machine"


func supports() -> int:
	return POLLED


## The subject's variable that holds the state, if there is one.
func state_variable() -> String:
	return ""


## Whether it only holds the place of a machine that its subject may turn out to have.
func is_stand_in() -> bool:
	return false


## Adds the states, and any known events and edges, to [member chart]. It runs for every machine,
## and adding a thing twice is harmless.
func describe() -> void:
	pass


## Connects to the game's signals. [method poll] follows at once.
func start() -> void:
	pass


## Undoes [method start]. The subject may be freed by now.
func stop() -> void:
	pass


## The ids of the active leaves. The machine begins when it first has one.
func leaves() -> PackedInt32Array:
	return PackedInt32Array()


## Whether [method poll] runs after every frame and physics tick. Asked once.
func wants_polling() -> bool:
	return supports() & POLLED != 0


## A variable of the subject that has no getter, if those polls are needless while it stays the same.
func deciding_variable() -> StringName:
	return &""


## Reports whatever differs from [member machine]. It also runs around each command, after
## [code]machine.poll_soon()[/code], and now and then. It may find the subject freed.
func poll() -> void:
	machine.sync(leaves())


## The objects whose script variables are the machine's values.
func value_objects() -> Array[Object]:
	return [owner()]


## The object behind a state, or null. Its variables and Timer children are values too.
func state_object(_state: int) -> Object:
	return null


## Whether those two need not be asked again while the objects that they gave live. If so, emit
## [code]machine.state_object_added[/code] when a state gets a new one.
func has_lasting_objects() -> bool:
	return false


## Values by name that are no script variables, such as a blackboard's. They are tunable.
func extra_values() -> Dictionary:
	return {}


func set_extra_value(_name: String, _value: Variant) -> void:
	pass


## Prefixes of the paths of scripts that only pass a request on. A transition's file and line are
## those of the first caller outside them. Asked once.
func plumbing() -> PackedStringArray:
	var paths := PackedStringArray()
	var script: Script = subject().get_script() if subject() != owner() else null
	while script:
		paths.append(script.resource_path)
		script = script.get_base_script()
	return paths


## Why [method force] must not be called, as a sentence with the fix, or "". The state is one of the
## chart's, which other machines may have added. The payload is null or parsed JSON.
func check_force(_state: int, _payload: Variant) -> String:
	return ""


## Goes to the state by the game's own method.
func force(_state: int, _payload: Variant) -> void:
	pass


## Why [method send] must not be called, or "".
func check_send(_event: String, _payload: Variant) -> String:
	return ""


## Delivers the event by the game's own method.
func send(_event: String, _payload: Variant) -> void:
	pass
