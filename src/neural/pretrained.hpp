#pragma once

namespace keyreel::neural {

class Pretrained {};

}  // namespace keyreel::neural
