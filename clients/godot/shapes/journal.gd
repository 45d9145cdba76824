## Each shape's own account of the states that it enters, to hold a recording against.

## Lists of states, by the name of their machine. Nothing is kept unless [member is_open].
static var entries := {}
static var is_open := false


static func note(machine: String, state: String) -> void:
	if is_open:
		entries[machine] = entries.get(machine, []) + [state]
