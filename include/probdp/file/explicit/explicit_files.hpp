// PRISM's and Storm's explicit files: a .tra, with its labels, variables and rewards beside it.
#pragma once

#include "probdp/file/explicit/files_beside.hpp"
#include "probdp/file/explicit/lab.hpp"
#include "probdp/file/explicit/reward_file.hpp"
#include "probdp/file/explicit/sta.hpp"
#include "probdp/file/explicit/tra.hpp"

namespace probdp::detail {

class ExplicitFiles {
 public:
  ExplicitFiles(LineReader& file, const FilesBeside& beside, Network& network, const Query& query)
      : file_(file), beside_(beside), network_(network), query_(query) {}

  void read() {
    form_ = TraFile(file_, network_).read();
    if (std::optional<LineReader> file = beside_.open(".lab")) LabFile(*file, network_).read();
    if (std::optional<LineReader> file = beside_.open(".sta")) StaFile(*file, network_).read();
    if (network_.reads_rewards()) read_rewards();
  }

 private:
  /// PRISM's are model.srew and model.trew, or model1.srew and so on.
  void find_prisms_rewards() {
    constexpr int most_structures = 100;
    for (int i = 0; i < most_structures; ++i) {
      const std::string number = i == 0 ? "" : std::to_string(i);
      if (is_of_neighbour(number)) continue;
      for (const bool of_states : {true, false}) {
        const std::string ending = number + (of_states ? ".srew" : ".trew");
        std::optional<LineReader> file = beside_.open(ending);
        if (!file) continue;
        const std::string name = name_in_comment(*file);
        add_rewards(name.empty() ? std::to_string(std::max(i, 1)) : name, of_states, ending);
      }
    }
  }

  /// Beside shop.tra, shop2.trew is the second structure, unless there is a shop2.tra. Then
  /// shop21.trew is that model's too.
  bool is_of_neighbour(const std::string& infix) const {
    for (std::size_t size = 1; size <= infix.size(); ++size) {
      if (beside_.open(infix.substr(0, size) + ".tra")) return true;
    }
    return false;
  }

  std::string name_in_comment(LineReader& file) const {
    WordReader words(file, network_);
    std::string_view line;
    words.next(line);
    const std::string name = words.in_preamble("Reward structure", '\n');
    return std::string(trimmed(replaced(replaced(name, "\"", ""), ":", "")));
  }

  /// Storm's are model.state.rew and model.trans.rew, or model.NAME.state.rew and so on.
  void find_storms_rewards() {
    for (const std::string& ending : beside_.endings()) {
      for (const std::string_view kind : {".state.rew", ".trans.rew", ".tra.rew"}) {
        if (!ending.starts_with('.') || !ending.ends_with(kind)) continue;
        const std::string infix = ending.substr(0, ending.size() - kind.size());
        if (!is_of_neighbour(infix))
          add_rewards(infix.empty() ? "1" : infix.substr(1), kind == ".state.rew", ending);
      }
    }
  }

  void add_rewards(const std::string& name, bool of_states, const std::string& ending) {
    if (std::ranges::count(structures_, name) == 0) structures_.push_back(name);
    if (endings_.try_emplace({name, of_states}, ending).second) return;
    file_.fail_at(0, std::string("two files beside it hold the rewards of the ") +
                         (of_states ? "states" : "transitions") + " for the structure " +
                         in_quotes(name) + "; remove one");
  }

  void read_rewards() {
    find_prisms_rewards();
    if (form_.is_storms) find_storms_rewards();
    network_.has_rewards = !structures_.empty();
    network_.require_rewards(
        std::string("the model has no rewards; put them beside it, with the endings ") +
        (form_.is_storms ? ".state.rew and .trans.rew" : ".srew and .trew") +
        ", or ask for --expect steps");
    if (!network_.has_rewards) return;
    const std::string name = structures_[choose_reward(file_, structures_, query_.reward)];
    std::vector<std::string> read;
    for (const auto& [key, ending] : endings_) {
      if (key.first != name) continue;
      LineReader file = beside_.open(ending).value();
      read.push_back(file.name());
      RewardFile(file, key.second, form_, network_).read();
    }
    // PRISM gives the two files of one structure the same number.
    const auto stem = [](const std::string& path) { return path.substr(0, path.rfind('.')); };
    if (!form_.is_storms && stem(read.front()) != stem(read.back())) {
      network_.notes.push_back("the rewards are the sum of " + listed(read) +
                               "; move either away if it is another model's");
    }
  }

  LineReader& file_;
  const FilesBeside& beside_;
  Network& network_;
  const Query& query_;
  TraForm form_;
  std::vector<std::string> structures_;
  /// By structure, and whether the rewards are of states.
  std::map<std::pair<std::string, bool>, std::string> endings_;
};

}  // namespace probdp::detail
