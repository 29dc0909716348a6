#include "check/check.h"

#include "check/rules.h"

namespace csimc {

Checked check(const Model& model, const Source& source, Diagnostics& diagnostics) {
  Checked checked{model, resolve(model, source, diagnostics), {}};
  checked.own_headers = source.own_headers;
  checked.waits = find_waits(model, checked.names);
  check_declarations(checked, diagnostics);
  checked.flows = find_flows(model, checked.names);
  check_continuous(checked, diagnostics);
  check_expressions(checked, diagnostics);
  check_statements(checked, diagnostics);
  check_locals(checked, diagnostics);
  check_old_c(checked, diagnostics);
  checked.routines = sort_routines(checked, diagnostics);
  checked.phase_breaks = check_flow(checked, diagnostics);
  check_reachable(checked, diagnostics);
  checked.order = find_order(checked, diagnostics);
  return checked;
}

}  // namespace csimc
