extends RefCounted
## A server's URL as people type or paste it.

const _DEFAULT_PORT := 7867

var is_valid := false
var secure := false
## An IPv6 address keeps its brackets.
var host := ""
var port := _DEFAULT_PORT

var _prefix := ""


func _init(url: String) -> void:
	# A link copied from the dashboard holds its view.
	var rest := url.get_slice("#", 0).get_slice("?", 0)
	if "://" in rest:
		var scheme := rest.get_slice("://", 0).to_lower()
		if scheme not in ["http", "https", "ws", "wss"]:
			return
		secure = scheme in ["https", "wss"]
		port = 443 if secure else 80
		rest = rest.substr(scheme.length() + 3)
	host = rest.get_slice("/", 0)
	_prefix = rest.substr(host.length()).rstrip("/")
	var colon := host.rfind(":")
	if colon >= 0 and not host.ends_with("]"):
		var digits := host.substr(colon + 1)
		port = digits.to_int() if digits.length() <= 5 and digits.is_valid_int() else 0
		host = host.left(colon)
	is_valid = not (host.is_empty() or " " in rest or "@" in host) and port > 0 and port < 65536


func is_loopback() -> bool:
	return host.to_lower() in ["localhost", "[::1]"] or (host.is_valid_ip_address() and host.begins_with("127."))


func dashboard() -> String:
	return "%s://%s:%d%s/" % ["https" if secure else "http", host, port, _prefix]


func socket() -> String:
	return "ws" + dashboard().trim_prefix("http") + "api/v1/game"
