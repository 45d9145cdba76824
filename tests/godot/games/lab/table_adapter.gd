extends "res://addons/statescope/adapter.gd"
## An adapter such as a user would write.

const Table := preload("table.gd")
const Reason := preload("res://addons/statescope/wire.gd").Reason

var _table: Table
var _name: String
var _chart_name: String


func _init(table: Table, name: String, its_chart_name: String) -> void:
	_table = table
	_name = name
	_chart_name = its_chart_name


func subject() -> Object:
	return _table if is_instance_valid(_table) else null


func machine_name() -> String:
	return _name


func chart_name() -> String:
	return _chart_name


func supports() -> int:
	return SEND | FORCE


func describe() -> void:
	for state: String in _table.edges:
		chart.state(state)
		for event: String in _table.edges[state]:
			chart.event(event)


func start() -> void:
	_table.changed.connect(_on_changed)
	_table.refused.connect(_on_refused)
	_table.handled.connect(_on_handled)


func leaves() -> PackedInt32Array:
	return PackedInt32Array([chart.state(_table.at)])


func force(state: int, _payload: Variant) -> void:
	_table.enter(chart.paths[state])


func send(event: String, payload: Variant) -> void:
	_table.deliver(event, payload)


func _on_changed(event: String) -> void:
	machine.go(chart.state(_table.at), chart.event(event))


func _on_refused(event: String, by_guards: bool) -> void:
	machine.refuse(Reason.GUARDS_REFUSED if by_guards else Reason.NO_TRANSITION, chart.event(event))


func _on_handled(event: String) -> void:
	machine.handled(chart.event(event))
