#include "cpu/tick_logging.h"

#include <stdexcept>

namespace porthole {

TickLogging::TickLogging(const TickLogOptions& options, const Host& host, CpuSampler& sampler,
                         FunctionTable& functions, HeapMonitor* heap)
    : sampler_(sampler) {
  if (sampler.log() != nullptr) throw std::runtime_error("A tick log is already being written");
  if (heap != nullptr) {
    producers_ended_because_.reserve(128);  // It may have to say that memory has run out.
    producers_.emplace(*heap, HeapSamplingOptions{.interval = options.producer_interval},
                       [this](std::string_view reason) { producers_ended_because_ = reason; });
  }
  writer_.reset(std::make_unique<TickWriter>(options, host, functions));
  sampler_.start_log(*writer_.get());
}

TickLogging::~TickLogging() {
  if (is_running()) sampler_.stop_log();
}

void TickLogging::log_producers() {
  if (!is_running()) throw std::runtime_error("The tick log has ended");
  if (!producers_) throw std::runtime_error("The tick log was started without producers");
  // Once the sampling has ended, it no longer hears which objects die.
  if (producers_ended_because_.empty()) writer_->write_producers(producers_->profile());
}

void TickLogging::stop() {
  if (!is_running()) return;
  if (producers_) log_producers();
  producers_.reset();
  sampler_.take_samples();
  sampler_.stop_log();
  const std::unique_ptr<TickWriter> writer = writer_.take();
  writer->close();
  if (!producers_ended_because_.empty()) {
    throw std::runtime_error("The tick log lacks its producers: " + producers_ended_because_);
  }
}

}  // namespace porthole
