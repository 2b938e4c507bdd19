// The one list of methods. It dispatches requests and it writes /json/protocol, so the two agree.
#pragma once

#include <string>
#include <vector>

#include "cdp/call.h"

namespace porthole::cdp {

/// An object whose member functions handle one domain's methods.
class Receiver {
 public:
  virtual ~Receiver() = default;
};

using Handler = std::function<void(Receiver&, Call&)>;

struct Method {
  template <std::derived_from<Receiver> Domain>
  Method(std::string_view name, void (Domain::*member)(Call&), std::vector<Field> parameters = {},
         std::vector<Field> returns = {})
      : name(name),
        handler([member](Receiver& domain, Call& call) {
          (static_cast<Domain&>(domain).*member)(call);
        }),
        parameters(std::move(parameters)),
        returns(std::move(returns)) {}

  std::string_view name;
  Handler handler;
  std::vector<Field> parameters;
  std::vector<Field> returns;
};

struct Event {
  std::string_view name;
  std::vector<Field> parameters;
};

struct DomainSchema {
  std::string_view name;
  std::vector<Method> methods;
  std::vector<Event> events;
  /// Says why the domain's other methods are missing, where users will wonder.
  std::string_view omissions;
};

class MethodTable {
 public:
  struct Entry {
    std::size_t domain;  // Its place in the constructor's list.
    const Method& method;
  };

  explicit MethodTable(std::vector<DomainSchema> domains) : domains_(std::move(domains)) {}

  /// Takes "Domain.method". Throws a MethodNotFound error.
  Entry find(std::string_view qualified_name) const;
  /// The body of /json/protocol.
  std::string schema() const;

 private:
  std::vector<DomainSchema> domains_;
};

}  // namespace porthole::cdp
