extends "res://addons/statescope/adapter.gd"

const Gauge := preload("gauge.gd")
const Verdict := preload("res://addons/statescope/discovery/verdict.gd")

var _gauge: Gauge


static func applies_to(object: Object) -> bool:
	return object is Gauge


static func examine(object: Object, verdict: Verdict) -> void:
	var adapter := new()
	adapter._gauge = object
	verdict.take(adapter, "it is a gauge")


func subject() -> Object:
	return _gauge if is_instance_valid(_gauge) else null


func supports() -> int:
	return FORCE | POLLED


func describe() -> void:
	chart.state("low")
	chart.state("high")


func leaves() -> PackedInt32Array:
	return [chart.state(_gauge.needle)] if subject() else []


func force(state: int, _payload: Variant) -> void:
	_gauge.needle = chart.paths[state]
