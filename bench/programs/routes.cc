// Finds shortest routes with the standard containers, for the CPU seconds in its argument.
#include <algorithm>
#include <ctime>
#include <map>
#include <queue>
#include <random>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace routes {

using Network = std::unordered_map<std::string, std::map<std::string, double>>;

std::string town(unsigned number)
{
    std::ostringstream name;
    name << "town-" << number % 2000;
    return name.str();
}

__attribute__((noinline)) Network build(std::mt19937 &random)
{
    Network network;
    std::exponential_distribution<double> length;
    for (int i = 0; i < 10000; i++)
        network[town(random())][town(random())] = length(random);
    return network;
}

__attribute__((noinline)) std::vector<double> distances(Network &network, const std::string &from)
{
    using Step = std::pair<double, std::string>;
    std::priority_queue<Step, std::vector<Step>, std::greater<Step>> frontier;
    std::map<std::string, double> settled;
    for (frontier.emplace(0, from); !frontier.empty();) {
        const Step step = frontier.top();
        frontier.pop();
        if (!settled.emplace(step.second, step.first).second)
            continue;
        for (const auto &road : network[step.second])
            frontier.emplace(step.first + road.second, road.first);
    }
    std::vector<double> result;
    for (const auto &entry : settled)
        result.push_back(entry.second);
    std::sort(result.begin(), result.end());
    return result;
}

} // namespace routes

int main(int argc, char **argv)
{
    std::mt19937 random(1);
    while (argc > 1 && std::clock() < std::stod(argv[1]) * CLOCKS_PER_SEC) {
        routes::Network network = routes::build(random);
        routes::distances(network, routes::town(random()));
    }
}
