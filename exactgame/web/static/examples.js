function game(payoffs, rows, columns, players = "Rose,Colin", total = "") {
  return {
    cells: payoffs.split("; ").map((row) => row.split(" ")),
    rows: rows.split(","),
    columns: columns.split(","),
    players: players.split(","),
    total,
  };
}

const HANDS = "Rock,Paper,Scissors";

export const EXAMPLES = {
  "A graph, 2 × 3": game("4 -1 2; -2 3 -1", "A,B", "X,Y,Z"),
  "A saddle point": game("3 1 4; 5 2 3; 0 -1 6", "A,B,C", "X,Y,Z"),
  "Dominance first": game("3 -2 4; -1 4 2; -2 1 0", "A,B,C", "X,Y,Z"),
  "The simplex method": game("2 -1 0; -1 1 1; 0 2 -2", "A,B,C", "X,Y,Z"),
  "Rock, paper, scissors": game("0 -1 1; 1 0 -1; -1 1 0", HANDS, HANDS),
  "Penalty kicks": game("0.6 0.95; 0.9 0.7", "Left,Right", "Left,Right", "Kicker,Keeper", "1"),
  "An unknown entry": game("k 2; 3 1", "A,B", "X,Y"),
};

export const BLANK = game(" ;  ", "A,B", "X,Y", ",");
