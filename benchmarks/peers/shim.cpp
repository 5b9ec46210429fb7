// A Stan model as the two C functions that nutpie calls. The build includes stanc's output ahead of this.
#include <stan/io/json/json_data.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Posterior {
  stan_model model;
  std::string columns;

  explicit Posterior(stan::io::var_context& data) : model(data) {
    std::vector<std::string> names;
    model.constrained_param_names(names);
    for (const auto& name : names) columns += name + " ";
  }
};

// nutpie takes a positive status for a divergence, and stops at a negative one.
constexpr std::int64_t success = 0, rejected = 1, failure = -1;

std::int64_t report(const std::exception& error) {
  std::cerr << error.what() << std::endl;
  return failure;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// The posterior lives as long as the process does. Null if the data do not fit the model.
Posterior* create(const char* json) try {
  std::istringstream stream(json);
  stan::json::json_data data(stream);
  return new Posterior(data);
} catch (const std::exception& error) {
  report(error);
  return nullptr;
}

int dimensions(const Posterior* posterior) { return posterior->model.num_params_r(); }

const char* columns(const Posterior* posterior) { return posterior->columns.c_str(); }

std::int64_t log_density(std::uint64_t size, const double* point, double* gradient, double* value,
                         const Posterior* posterior) try {
  static thread_local stan::math::ChainableStack tape;
  stan::math::nested_rev_autodiff scope;
  Eigen::Matrix<stan::math::var, -1, 1> parameters = Eigen::Map<const Eigen::VectorXd>(point, size);
  stan::math::var target = posterior->model.log_prob<true, true>(parameters, nullptr);
  target.grad();
  Eigen::Map<Eigen::VectorXd> slopes(gradient, size);
  slopes = parameters.adj();
  *value = target.val();
  return std::isfinite(*value) && slopes.allFinite() ? success : rejected;
} catch (const std::domain_error&) {
  return rejected;
} catch (const std::exception& error) {
  return report(error);
}

std::int64_t expand(std::uint64_t size, std::uint64_t count, const double* point, double* draw,
                    const Posterior* posterior) try {
  static thread_local auto unused_generator = stan::services::util::create_rng(0, 0);
  Eigen::VectorXd parameters = Eigen::Map<const Eigen::VectorXd>(point, size), values;
  posterior->model.write_array(unused_generator, parameters, values);
  std::copy_n(values.data(), count, draw);
  return success;
} catch (const std::exception& error) {
  return report(error);
}
}
#pragma GCC visibility pop
