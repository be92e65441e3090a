#pragma once

namespace keyreel {

/// How the multiview method's autoencoder is trained.
struct EncoderRecipe {};

}  // namespace keyreel
