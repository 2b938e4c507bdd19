#include "heap/allocation_sampling.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "stacks/profile_tree.h"

namespace porthole {

AllocationSampling::AllocationSampling(HeapMonitor& heap, const HeapSamplingOptions& options,
                                       OnEarlyEnd on_early_end)
    : heap_(heap),
      options_(options),
      on_early_end_(std::move(on_early_end)),
      tree_(heap.stacks_.lease()) {
  if (!(options.interval >= 1) || !std::isfinite(options.interval)) {
    throw std::invalid_argument("Invalid sampling interval");
  }
  if (options.stack_depth == 0) throw std::invalid_argument("Invalid stack depth");
  heap_.samplings_.push_back(this);
  heap_.reconfigure();
}

formats::HeapProfile AllocationSampling::profile() {
  heap_.collect();
  std::vector<Sample> samples = freed_;
  for (const auto& [address, sample] : live_) samples.push_back(sample);
  std::ranges::sort(samples, {}, &Sample::ordinal);

  boost::unordered_flat_map<StackId, StackId> cut;
  for (const Sample& sample : samples) {
    const auto [entry, added] = cut.try_emplace(sample.stack);
    if (added) entry->second = innermost_frames(sample.stack);
  }

  formats::HeapProfile profile;
  ProfileTree used(*tree_, heap_.stacks_.functions(), profile);
  for (const Sample& sample : samples) {
    const std::uint32_t node = used.node(cut.at(sample.stack));
    const auto bytes = static_cast<std::uint64_t>(std::llround(sample.estimated_bytes));
    profile.nodes[node].self_size += bytes;
    profile.samples.push_back({node, bytes, sample.ordinal});
  }
  return profile;
}

void AllocationSampling::add(Address address, double estimated_bytes, StackId stack) {
  addresses_.insert(address);
  // A bump allocator's new object is mostly the highest.
  live_.insert_or_assign(live_.end(), address, Sample{estimated_bytes, ++last_ordinal_, stack});
  if (live_.size() + freed_.size() >= heap_.limits_.heap_samples) {
    end_early(too_many_samples);
  } else if (tree_->size() > heap_.limits_.stacks) {
    end_early(too_many_stacks);
  }
}

void AllocationSampling::collected(Collection collection, std::span<const AddressRange> condemned,
                                   Forwarder& forwarder) {
  std::vector<decltype(live_)::node_type> entries;
  std::vector<Address> addresses;
  for (const AddressRange& range : condemned) {
    auto entry = live_.lower_bound(range.begin);
    while (entry != live_.end() && entry->first < range.end) {
      addresses.push_back(entry->first);
      addresses_.erase(entry->first);
      entries.push_back(live_.extract(entry++));
    }
  }
  forwarder.forward(addresses);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (addresses[i] == Address::Null) {
      freed(entries[i].mapped(), collection);
    } else {
      addresses_.insert(addresses[i]);
      entries[i].key() = addresses[i];
      live_.insert(std::move(entries[i]));
    }
  }
}

void AllocationSampling::remove(Address address) {
  addresses_.erase(address);
  freed(live_.extract(address).mapped(), Collection::Full);
}

void AllocationSampling::moved(Address from, Address to) {
  if (addresses_.erase(from) == 0) return;
  addresses_.insert(to);
  auto entry = live_.extract(from);
  entry.key() = to;
  live_.insert(std::move(entry));
}

void AllocationSampling::end_early(std::string_view reason) {
  detach();
  on_early_end_(reason);
}

void AllocationSampling::freed(const Sample& sample, Collection collection) {
  const bool included = collection == Collection::Minor ? options_.include_freed_by_minor
                                                        : options_.include_freed_by_full;
  if (included) freed_.push_back(sample);
}

StackId AllocationSampling::innermost_frames(StackId stack) {
  CallTree& tree = *tree_;
  if (tree[stack].depth <= options_.stack_depth) return stack;
  std::vector<FunctionId> kept;
  for (stack = tree.without_line(stack); kept.size() < options_.stack_depth;
       stack = tree[stack].parent) {
    kept.push_back(tree[stack].function);
  }
  stack = tree.call(StackId::Root, pseudo_function::truncated);
  for (; !kept.empty(); kept.pop_back()) stack = tree.call(stack, kept.back());
  return stack;
}

void AllocationSampling::detach() {
  if (std::erase(heap_.samplings_, this) != 0) heap_.reconfigure();
}

}  // namespace porthole
