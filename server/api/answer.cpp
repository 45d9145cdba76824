#include "server/api/answer.hpp"

#include "server/api/methods.hpp"
#include "server/api/service.hpp"

namespace statescope::api {

Answer Answerer::answer(const pb::Request& request, Spelling spelling, const std::stop_token& stop) {
  Ticket turn;
  const pb::Reply reply = call(commons_, caller_, request, turn, stop);
  Answer answer = spell(reply, spelling);
  if (answer.room) return answer;
  const std::string limit = std::to_string(commons_.options.limits.unread_bytes.each_client >> 20U);
  return refuse(request.id(),
                Error(pb::Error::CODE_BUSY, "the call ran, but a client's unread replies are at most " +
                                                limit + " MiB; read the earlier ones, or ask for less"),
                spelling);
}

Answer Answerer::refuse(std::uint32_t id, const Error& why, Spelling spelling) {
  pb::Reply reply = error_reply(why);
  reply.set_id(id);
  return spell(reply, spelling);
}

Answer Answerer::spell(const pb::Reply& reply, Spelling spelling) {
  Answer answer{.status = reply.has_error() ? http_status(reply.error().code()) : 200,
                .version = reply.version()};
  if (spelling == Spelling::binary) {
    answer.bytes = reply.SerializeAsString();
  } else {
    const auto* result = pb::Reply::descriptor()->FindFieldByNumber(reply.result_case());
    const bool whole = spelling == Spelling::json || reply.has_error();
    answer.bytes = to_json(whole ? reply : pb::Reply::GetReflection()->GetMessage(reply, result));
    if (spelling == Spelling::json_result) answer.bytes += '\n';
  }
  // A short reply takes more room than its bytes.
  const std::uint64_t size = answer.bytes.size() + 256;
  answer.room = own_room_.try_take({}, size);
  if (!answer.room) answer.room = commons_.unread_bytes.try_take(caller_.client, size);
  return answer;
}

}  // namespace statescope::api
