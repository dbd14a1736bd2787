// A right solution: a breadth-first search from the goal, which gives a shortest route.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

const std::string MOVES = "NESW";
const int DOWN[] = {-1, 0, 1, 0}, RIGHT[] = {0, 1, 0, -1};

int main() {
    int n;
    std::cin >> n;
    std::vector<std::string> maze(2 * n + 1);
    for (std::string &row : maze) std::cin >> row;

    // Each room that is reached is marked with the move that leads from it towards the goal.
    const int last = 2 * n - 1;
    std::queue<std::pair<int, int>> reached;
    reached.push({last, last});
    maze[last][last] = '*';
    for (; !reached.empty(); reached.pop()) {
        int row = reached.front().first, column = reached.front().second;
        for (int way = 0; way < 4; way++) {
            if (maze[row + DOWN[way]][column + RIGHT[way]] == '#') continue;
            int nextRow = row + 2 * DOWN[way], nextColumn = column + 2 * RIGHT[way];
            if (maze[nextRow][nextColumn] != '.') continue;
            maze[nextRow][nextColumn] = MOVES[(way + 2) % 4];
            reached.push({nextRow, nextColumn});
        }
    }

    for (int row = 1, column = 1; maze[row][column] != '*';) {
        int way = MOVES.find(maze[row][column]);
        std::cout << MOVES[way];
        row += 2 * DOWN[way];
        column += 2 * RIGHT[way];
    }
    std::cout << "\n";
}
