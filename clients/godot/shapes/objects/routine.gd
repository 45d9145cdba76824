extends RefCounted

signal state_changed(new_state: String, old_state: String)

const Journal := preload("../journal.gd")

var current: Habit

var _habits := {}
var _title := ""


class Habit:
	var key := ""
	var leads_to := ""
	var times := 0

	func enter(routine: Object) -> void:
		times += 1
		if leads_to:
			routine.call("switch_to", leads_to)


func begin(title: String, sequels: Dictionary) -> void:
	_title = title
	for key: String in sequels:
		var habit := Habit.new()
		habit.key = key
		habit.leads_to = sequels[key]
		_habits[key] = habit
	current = _habits.values()[0]
	Journal.note(_title, current.key)


func switch_to(key: String) -> void:
	var left := current.key
	current = _habits[key]
	Journal.note(_title, key)
	current.enter(self)
	state_changed.emit(key, left)
