#include "features/audio_window.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <numeric>
#include <unsupported/Eigen/FFT>

namespace keyreel::features {
namespace {

constexpr int spectrum_bins = window_samples / 2;
constexpr int mel_bands = 40;
constexpr int cepstrum_size = 13;
constexpr int pitch_classes = 12;

/// Keeps the quotients and logarithms of silence finite. Its size shows in their values.
constexpr double tiny = std::numeric_limits<double>::epsilon();

using Waveform = std::array<double, window_samples>;
using Spectrum = std::array<double, spectrum_bins>;
using WindowSamples = std::span<const std::int16_t, window_samples>;

double total_of(std::span<const double> values) {
    return std::reduce(values.begin(), values.end());
}

/// `b` is at least as long as `a`.
double inner_product_of(std::span<const double> a, std::span<const double> b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

double energy_of(std::span<const double> values) { return inner_product_of(values, values); }

/// A step to or from exactly zero is half a crossing.
double crossing_rate(const Waveform& wave) {
    const auto sign = [](double value) { return int{value > 0} - int{value < 0}; };
    int halves = 0;
    for (int i = 1; i < window_samples; ++i) halves += std::abs(sign(wave[i]) - sign(wave[i - 1]));
    return halves / 2.0 / (window_samples - 1);
}

/// Of the way in which `energy` is shared among ten equal parts of `values`, in bits.
double entropy_of_tenths(std::span<const double> values, double energy) {
    const std::size_t length = values.size() / 10;
    double entropy = 0;
    for (std::size_t first = 0; first < values.size(); first += length) {
        const double share = energy_of(values.subspan(first, length)) / (energy + tiny);
        entropy -= share * std::log2(share + tiny);
    }
    return entropy;
}

/// In shares of the spectrum's width. Each bin counts as one higher than it is.
std::array<double, 2> centroid_and_spread(const Spectrum& spectrum) {
    const double total = total_of(spectrum);
    if (total == 0) return {};
    double centroid = 0;
    for (int bin = 0; bin < spectrum_bins; ++bin) centroid += (bin + 1) * spectrum[bin];
    centroid /= total;
    double squares = 0;
    for (int bin = 0; bin < spectrum_bins; ++bin) {
        squares += (bin + 1 - centroid) * (bin + 1 - centroid) * spectrum[bin];
    }
    return {centroid / spectrum_bins, std::sqrt(squares / total) / spectrum_bins};
}

double flux_between(const Spectrum& before, const Spectrum& now) {
    const double scale_before = 1 / (total_of(before) + (spectrum_bins * tiny));
    const double scale_now = 1 / (total_of(now) + (spectrum_bins * tiny));
    Spectrum change;
    std::ranges::transform(before, now, change.begin(), [&](double was, double is) {
        return (is * scale_now) - (was * scale_before);
    });
    return energy_of(change);
}

/// The share of the bins that lies below the one where 90% of `energy` is passed.
double rolloff_of(const Spectrum& spectrum, double energy) {
    double below = 0;
    for (int bin = 0; bin < spectrum_bins; ++bin) {
        below += spectrum[bin] * spectrum[bin];
        if (below + tiny > 0.9 * energy) return static_cast<double>(bin) / spectrum_bins;
    }
    return 0;
}

/// Mel-frequency cepstral coefficients.
class Cepstrum {
public:
    Cepstrum() {
        // The library takes the bins to be twice as far apart as they are.
        constexpr double bin_hertz = static_cast<double>(audio_rate) / spectrum_bins;
        for (int band = 0; band < mel_bands; ++band) {
            const double low = corner(band);
            const double top = corner(band + 1);
            const double high = corner(band + 2);
            Filter& filter = filters_[band];
            filter.first_bin = static_cast<int>(low / bin_hertz) + 1;
            for (int bin = filter.first_bin; bin * bin_hertz < high; ++bin) {
                const double rise = ((bin * bin_hertz) - low) / (top - low);
                const double fall = (high - (bin * bin_hertz)) / (high - top);
                filter.weights.push_back(std::min(rise, fall) * 2 / (high - low));
            }
            for (int order = 0; order < cepstrum_size; ++order) {
                cosines_[order][band] =
                    std::sqrt((order == 0 ? 1.0 : 2.0) / mel_bands) *
                    std::cos(std::numbers::pi * order * (band + 0.5) / mel_bands);
            }
        }
    }

    [[nodiscard]] std::array<double, cepstrum_size> of(std::span<const double> spectrum) const {
        Bands levels;
        std::ranges::transform(filters_, levels.begin(), [&](const Filter& filter) {
            const auto bins = spectrum.subspan(filter.first_bin);
            return std::log10(inner_product_of(filter.weights, bins) + tiny);
        });
        std::array<double, cepstrum_size> cepstrum;
        std::ranges::transform(cosines_, cepstrum.begin(), [&](const Bands& cosine) {
            return inner_product_of(cosine, levels);
        });
        return cepstrum;
    }

private:
    using Bands = std::array<double, mel_bands>;

    /// A triangle of area one.
    struct Filter {
        int first_bin = 0;
        std::vector<double> weights;
    };

    /// In hertz: thirteen corners at even steps, then the rest at even ratios.
    static double corner(int number) {
        const int steps = std::min(number, 12);
        return (133.33 + (steps * 200.0 / 3)) * std::pow(1.0711703, number - steps);
    }

    std::array<Filter, mel_bands> filters_;
    std::array<Bands, cepstrum_size> cosines_{};  ///< The orthonormal DCT-II.
};

/// The energy of each pitch class from A on, as the library has it. It keeps a slot for each
/// semitone above 27.5 Hz in an array as long as the spectrum, where those below wrap round to the
/// end. A slot holds its semitone's highest bin alone. And the count of bins that divides it is
/// looked up as if the slot's number were a bin's, twice over.
class Chroma {
public:
    Chroma() {
        constexpr double bin_hertz = static_cast<double>(audio_rate) / window_samples;
        std::array<int, spectrum_bins> slot_of{};
        std::array<int, spectrum_bins> bins_in{};
        for (int bin = 0; bin < spectrum_bins; ++bin) {
            const auto semitone = std::lround(12 * std::log2((bin + 1) * bin_hertz / 27.5));
            slot_of[bin] = static_cast<int>((semitone + spectrum_bins) % spectrum_bins);
            ++bins_in[slot_of[bin]];
        }
        for (int bin = 0; bin < spectrum_bins; ++bin) {
            const int slot = slot_of[bin];
            if (bin + 1 < spectrum_bins && slot_of[bin + 1] == slot) continue;
            terms_.push_back({bin, slot % pitch_classes, 1.0 / bins_in[slot_of[slot_of[slot]]]});
        }
    }

    /// Each class's share of `energy`, then their deviation.
    [[nodiscard]] std::array<double, pitch_classes + 1> of(const Spectrum& spectrum,
                                                           double energy) const {
        std::array<double, pitch_classes + 1> chroma{};
        if (energy == 0) return chroma;
        for (const auto& [bin, pitch_class, weight] : terms_) {
            chroma[pitch_class] += spectrum[bin] * spectrum[bin] * weight / energy;
        }
        const auto shares = std::span(chroma).first<pitch_classes>();
        const double mean = total_of(shares) / pitch_classes;
        double squares = 0;
        for (const double share : shares) squares += (share - mean) * (share - mean);
        chroma.back() = std::sqrt(squares / pitch_classes);
        return chroma;
    }

private:
    struct Term {
        int bin;
        int pitch_class;
        double weight;
    };

    std::vector<Term> terms_;
};

/// Holds one window at a time.
class WindowMeter {
public:
    explicit WindowMeter(Normalisation normalisation) : normalisation_(normalisation) {
        fft_.SetFlag(Eigen::FFT<double>::HalfSpectrum);
    }

    void move_to(WindowSamples samples) {
        spectrum_before_ = spectrum_;
        // An offset moves only bin 0. Taking out the first sample in place of the mean leaves a
        // constant window without rounding noise, which the cepstrum's logarithms would magnify.
        for (int i = 0; i < window_samples; ++i) wave_[i] = samples[i] - samples[0];
        fft_.fwd(transform_.data(), wave_.data(), window_samples);
        transform_[0] += (samples[0] - normalisation_.mean) * window_samples;

        const double scale = normalisation_.gain / spectrum_bins;
        for (int bin = 0; bin < spectrum_bins; ++bin) {
            spectrum_[bin] = std::sqrt(std::norm(transform_[bin])) * scale;
        }
        for (int i = 0; i < window_samples; ++i) {
            wave_[i] = (samples[i] - normalisation_.mean) * normalisation_.gain;
        }
    }

    /// There must have been a window before.
    [[nodiscard]] WindowFeatures features() const {
        static const Cepstrum cepstrum;
        static const Chroma chroma;
        const double energy = energy_of(wave_);
        const double spectral_energy = energy_of(spectrum_);
        const auto [centroid, spread] = centroid_and_spread(spectrum_);
        WindowFeatures values{crossing_rate(wave_),
                              energy / window_samples,
                              entropy_of_tenths(wave_, energy),
                              centroid,
                              spread,
                              entropy_of_tenths(spectrum_, spectral_energy),
                              flux_between(spectrum_before_, spectrum_),
                              rolloff_of(spectrum_, spectral_energy)};
        const auto pitches = chroma.of(spectrum_, spectral_energy);
        std::ranges::copy_backward(cepstrum.of(spectrum_),
                                   std::ranges::copy_backward(pitches, values.end()).out);
        return values;
    }

private:
    Normalisation normalisation_;
    Eigen::FFT<double> fft_;
    Waveform wave_{};
    std::array<std::complex<double>, spectrum_bins + 1> transform_;
    Spectrum spectrum_{};  ///< Magnitudes.
    Spectrum spectrum_before_{};
};

}  // namespace

std::vector<std::string> window_feature_names() {
    std::vector<std::string> names{"zcr", "energy", "energy_entropy"};
    for (const char* name : {"centroid", "spread", "entropy", "flux", "rolloff"}) {
        names.push_back(fmt::format("spectral_{}", name));
    }
    for (int i = 1; i <= cepstrum_size; ++i) names.push_back(fmt::format("mfcc_{}", i));
    for (int i = 1; i <= pitch_classes; ++i) names.push_back(fmt::format("chroma_{}", i));
    names.emplace_back("chroma_std");
    return names;
}

void measure_windows(std::span<const std::int16_t> samples, Normalisation normalisation,
                     std::span<WindowFeatures> features) {
    const auto window = [&](std::size_t number) {
        return samples.subspan(number * window_samples).first<window_samples>();
    };
    std::size_t next = (samples.size() / window_samples) - features.size();
    WindowMeter meter(normalisation);
    meter.move_to(window(next == 0 ? 0 : next - 1));
    for (WindowFeatures& values : features) {
        meter.move_to(window(next++));
        values = meter.features();
    }
}

}  // namespace keyreel::features
