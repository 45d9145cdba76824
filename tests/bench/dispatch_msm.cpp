// The crowd workload on Boost.MSM, unrecorded.
#define BOOST_MPL_CFG_NO_PREPROCESSED_HEADERS
#define BOOST_MPL_LIMIT_VECTOR_SIZE 30

#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>
#include <utility>

#include "tests/bench/dispatch.hpp"

namespace bench {
namespace {

namespace front = boost::msm::front;

template <std::size_t Number>
struct Event {};

template <std::size_t Number>
struct State : front::state<> {
  template <class Cause, class MsmMachine>
  void on_entry(const Cause& /*cause*/, MsmMachine& machine) {
    ++machine.enters;
  }
};

template <std::size_t Index, crowd::Edge Edge = crowd::edges[Index / 3][Index % 3]>
using Row = front::Row<State<Index / 3>, Event<Edge.event>, State<Edge.to>>;

template <std::size_t... Index>
boost::mpl::vector<Row<Index>...> rows(std::index_sequence<Index...>);

// MSM numbers states in the order of the rows that leave them, which is the workload's order.
struct Definition : front::state_machine_def<Definition> {
  using no_exception_thrown = int;
  using initial_state = State<crowd::idle>;
  struct transition_table : decltype(rows(std::make_index_sequence<3 * crowd::edges.size()>())){};

  std::size_t enters = 0;
};
using MsmMachine = boost::msm::back::state_machine<Definition>;

template <std::size_t... Number>
void send(MsmMachine& machine, crowd::Event event, std::index_sequence<Number...> /*events*/) {
  static_cast<void>(((event == Number && (machine.process_event(Event<Number>()), true)) || ...));
}

}  // namespace

double play_msm(const Workload& work) {
  std::vector<MsmMachine> machines(work.script.last.size());
  for (MsmMachine& machine : machines) machine.start();
  const double ns = play(
      work, [] {},
      [&](crowd::Cue cue, crowd::State) {
        send(machines[cue.machine()], cue.event(), std::make_index_sequence<crowd::event_names.size()>());
      },
      [&](std::size_t machine) { return crowd::state_names[*machines[machine].current_state()]; });
  std::size_t enters = 0;
  for (const MsmMachine& machine : machines) enters += machine.enters;
  check_enters(work, enters);
  return ns;
}

}  // namespace bench
