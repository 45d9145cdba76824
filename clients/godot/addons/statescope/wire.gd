## The protocol's numbers and limits, and its spelling of text and values.

enum Kind {
	NONE, BEGAN, TRANSITION, REFUSAL, ENDED, HANDLED, REWIND, VALUE, PAUSED, RESUMED, COMMAND, BREAK,
	BOOKMARK, GAP,
}
enum Cause { NONE, EVENT, TIMER, CODE, BID, COMMAND, ALWAYS }
enum Reason {
	NONE, NO_TRANSITION, GUARDS_REFUSED, ALREADY_THERE, UNKNOWN_STATE, UNKNOWN_EVENT, STALE_REQUEST,
	NO_BIDS, DEFERRED, PAUSED, ENDED, CYCLE_CUT, QUEUE_FULL, DECLINED, NOT_ALLOWED, UNSUPPORTED,
	EXPIRED, NO_ANSWER, UNKNOWN_VALUE, BAD_VALUE, NOT_PAUSED,
}
enum StateKind { PLAIN, PARALLEL, FINAL, SHALLOW_HISTORY, DEEP_HISTORY }
enum ValueType { NUMBER, INTEGER, BOOLEAN, TEXT, VECTOR, ENUM }

const MAX_TEXT_BYTES := 1024
const MAX_MESSAGE_BYTES := 512 * 1024


## Cuts text to the protocol's limit, and replaces the control characters that Godot's JSON writer
## would leave unescaped.
static func text(raw: String) -> String:
	var cut := raw.left(MAX_TEXT_BYTES)
	if cut.strip_escapes().length() != cut.length():
		for code: int in range(1, 32):
			if code not in [9, 10, 13]:
				cut = cut.replace(char(code), "\uFFFD")
	if cut.length() <= MAX_TEXT_BYTES >> 2:
		return cut
	var bytes := cut.to_utf8_buffer()
	if bytes.size() <= MAX_TEXT_BYTES:
		return cut
	var end := MAX_TEXT_BYTES
	while bytes[end] & 0xC0 == 0x80:
		end -= 1
	return bytes.slice(0, end).get_string_from_utf8()


static func json(data: Variant) -> String:
	return JSON.stringify(data, "", false, true)


## A double, for which JSON alone has too few words.
static func number(real: float) -> Variant:
	if is_finite(real):
		return real
	return "NaN" if is_nan(real) else ("Infinity" if real > 0 else "-Infinity")
