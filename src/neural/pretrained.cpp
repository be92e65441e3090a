#include "neural/pretrained.hpp"

#include "neural/module.hpp"

namespace keyreel::neural {

const Pretrained& pretrained_networks() {
    static const Pretrained networks;
    return networks;
}

}  // namespace keyreel::neural
