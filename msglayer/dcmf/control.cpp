// Control: a message of a few bytes, with no request and no completion.
#include "dcmf/pieces.hpp"

using namespace toroid;        // NOLINT(google-build-using-namespace): the calls must be global.
using namespace toroid::dcmf;  // NOLINT(google-build-using-namespace)

namespace {

struct ControlRegistration : Registration {
  DCMF_Control_Configuration_t configuration;
  msg::Dispatch dispatch;
  msg::Handler handler;
};

void on_control(void* context, const msg::Envelope& envelope, const std::byte* /*data*/) {
  const DCMF_Control_Configuration_t& configuration =
      static_cast<const ControlRegistration*>(context)->configuration;
  configuration.cb_recv(configuration.cb_recv_clientdata,
                        static_cast<const DCMF_Control_t*>(envelope.info),
                        torus::index_of(envelope.source));
}

}  // namespace

DCMF_Result DCMF_Control_register(DCMF_Protocol_t* protocol,
                                  DCMF_Control_Configuration_t* configuration) {
  const hal::InterruptMask mask;
  if (configuration->protocol > DCMF_OVERSEND_CONTROL_PROTOCOL) {
    return DCMF_UNIMPL;
  }
  if (configuration->cb_recv == nullptr) {
    return DCMF_INVAL;
  }
  auto& registration = register_in<ControlRegistration>(protocol, Registration::Kind::control);
  registration.configuration = *configuration;
  registration.dispatch = registration.messager->take_dispatches(1);
  registration.handler = {on_control, nullptr, nullptr, &registration};
  registration.messager->stack.early_messages.set_handler(registration.dispatch,
                                                          registration.handler);
  return DCMF_SUCCESS;
}

DCMF_Result DCMF_Control(DCMF_Protocol_t* protocol, DCMF_Consistency /*consistency*/, size_t rank,
                         DCMF_Control_t* info) {
  constexpr const char* name = "DCMF_Control";
  const hal::InterruptMask mask;
  const auto& registration =
      registered<ControlRegistration>(protocol, Registration::Kind::control, name);
  Messager& messager = *registration.messager;
  send_piece(messager, peer_at(messager.engine, rank, name), false,
             {registration.dispatch, info, sizeof *info, nullptr, 0}, msg::short_protocol, false,
             nullptr);
  return DCMF_SUCCESS;
}
