## What the words in an identifier say about it. Any spelling will do: `_currentState` has the words
## "current" and "state".

const STATE := ["state", "states", "estado", "estados", "etat", "zustand", "stato", "stan"]
## Words that name a state only if the script also treats the property as one.
const LIKE_STATE := [
	"phase", "fase", "mode", "status", "stage", "step", "action", "activity", "behavior", "behaviour",
	"stance",
]
const CURRENT := ["current", "cur", "curr", "active", "actual", "atual", "present"]
## Words for some other state than the active one.
const OTHER := [
	"previous", "prev", "last", "old", "former", "before", "next", "new", "pending", "queued", "target",
	"desired", "wanted", "requested", "buffered", "initial", "init", "start", "starting", "first",
	"default", "fallback", "saved", "stored", "cached", "return", "resume", "parent", "from", "to",
	"anterior", "inicial",
]
## Words that may follow "state" in the name of a property that still holds one.
const FORM := ["name", "id", "key", "index", "node", "path", "func", "function", "method", "fn"]
const MACHINE := ["machine", "fsm", "hsm", "sm", "statemachine", "chart", "statechart", "coordinator"]
const CHANGE := [
	"change", "changed", "transition", "transitioned", "switch", "switched", "goto", "go", "travel",
]
const SET_UP := ["init", "initialize", "initialise", "initial", "setup", "start", "begin", "ready"]
const ENTER := ["enter", "entered", "activate", "entrar"]
const EXIT := ["exit", "exited", "leave", "deactivate", "salir", "sair"]

const _GENERIC := STATE + CURRENT + FORM + MACHINE + ["finite", "manager", "controller", "handler", "limbo", "my", "m"]
const _CACHE_LIMIT := 4096

static var _known := {}
static var _generic := {}


## The caller must not change the result.
static func of(identifier: String) -> PackedStringArray:
	if not _known.has(identifier):
		if _known.size() >= _CACHE_LIMIT:
			_known.clear()
			_generic.clear()
		_known[identifier] = identifier.to_snake_case().split("_", false)
	return _known[identifier]


static func any(identifier: String, wanted: Array) -> bool:
	for word: String in of(identifier):
		if word in wanted:
			return true
	return false


## Whether the identifier is only such words as "state", "current" and "machine", and so tells one
## machine from no other.
static func is_generic(identifier: String) -> bool:
	if not _generic.has(identifier):
		var is_telling := Array(of(identifier)).any(func(word: String) -> bool: return word not in _GENERIC)
		_generic[identifier] = not is_telling
	return _generic[identifier]
