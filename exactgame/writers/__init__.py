"""Games and tables as files for other programs."""

from exactgame.writers.games import game_csv, game_json, game_nfg
from exactgame.writers.spreadsheet import csv_text

__all__ = ["csv_text", "game_csv", "game_json", "game_nfg"]
