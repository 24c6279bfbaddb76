/* Drives an engine library as CheckerBoard does, and prints each game as PDN for `crownhead replay` to check.
 *
 * Usage: host LIBRARY. The engine's `about` goes to standard error. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define dlopen(path, flags) LoadLibraryA(path)
#define dlsym(library, name) GetProcAddress(library, name)
#else
#include <dlfcn.h>
#define WINAPI
#endif

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))

enum { WHITE = 1, BLACK = 2, MAN = 4, KING = 8 };
enum { DRAW, WIN, LOSS, UNKNOWN };
enum { NEW_GAME = 1, MILLISECOND_CLOCK = 1 << 2, MOST_PLIES = 250 };

typedef int Board[8][8];

static int (WINAPI *getmove)(Board, int, double, char *, int *, int, int, void *);
static int (WINAPI *enginecommand)(const char *, char *);
static char reply[1024];

static _Noreturn void fail(const char *condition, int line) {
    fprintf(stderr, "line %d: %s does not hold; the last reply was: %s\n", line, condition, reply);
    exit(1);
}

static int *cell(Board board, int square) {
    int y = (square - 1) / 4;
    return &board[2 * (3 - (square - 1) % 4) + y % 2][y];
}

static void write_fen(char *fen, Board board, int color) {
    fen += sprintf(fen, "%c", color == BLACK ? 'B' : 'W');
    for (int side = WHITE; side <= BLACK; side++) {
        const char *comma = "";
        fen += sprintf(fen, ":%c", side == BLACK ? 'B' : 'W');
        for (int square = 1; square <= 32; square++) {
            if (*cell(board, square) & side) {
                fen += sprintf(fen, "%s%s%d", comma, *cell(board, square) & KING ? "K" : "", square);
                comma = ",";
            }
        }
    }
}

/* Prints the move from the engine's status line. The final board goes in a comment, to be checked against it. */
static void play_game(Board board, int info, int more_info) {
    char fen[256], history[512];
    int color = BLACK, play_now = 0, claims[3] = {UNKNOWN, UNKNOWN, UNKNOWN};
    write_fen(fen, board, color);
    printf("[Event \"host\"]\n[FEN \"%s\"]\n", fen);
    for (int ply = 0; ply < MOST_PLIES; ply++) {
        Board before;
        memcpy(before, board, sizeof before);
        snprintf(history, sizeof history, "set gamehist %s", fen);
        CHECK(enginecommand(history, reply) == 1);
        int claim = getmove(board, color, 0.002, reply, &play_now, info | (ply == 0 ? NEW_GAME : 0), more_info, NULL);
        if (memcmp(before, board, sizeof before) == 0) {
            CHECK(claim == LOSS && claims[color] != WIN);
            break;
        }
        /* Whoever has claimed a win must never turn out to lose. */
        CHECK(claim != DRAW && !(claim == LOSS && claims[color] == WIN));
        claims[color] = claim == UNKNOWN ? claims[color] : claim;
        printf("%.*s ", (int)strcspn(reply, ","), reply);
        color ^= WHITE | BLACK;
        write_fen(fen, board, color);
    }
    printf("{%s} *\n\n", fen);
}

static void set_start(Board board) {
    memset(board, 0, sizeof(Board));
    for (int square = 1; square <= 12; square++) {
        *cell(board, square) = BLACK | MAN;
        *cell(board, 33 - square) = WHITE | MAN;
    }
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    void *library = dlopen(arguments[1], RTLD_NOW);
    CHECK(library != NULL);
    *(void **)&getmove = dlsym(library, "getmove");
    *(void **)&enginecommand = dlsym(library, "enginecommand");
    CHECK(getmove != NULL && enginecommand != NULL);

    CHECK(enginecommand("name", reply) == 1 && strncmp(reply, "Crownhead", 9) == 0);
    CHECK(enginecommand("get protocolversion", reply) == 1 && strcmp(reply, "2") == 0);
    CHECK(enginecommand("get gametype", reply) == 1 && strcmp(reply, "21") == 0);
    CHECK(enginecommand("no such command", reply) == 0);
    CHECK(enginecommand("about", reply) == 1);
    fprintf(stderr, "%s\n", reply);

    Board board;
    set_start(board);
    play_game(board, 0, 0);
    set_start(board);
    play_game(board, MILLISECOND_CLOCK, 100 << 16 | 1);
    memset(board, 0, sizeof board);
    *cell(board, 25) = BLACK | MAN;
    *cell(board, 30) = WHITE | MAN;
    play_game(board, 0, 0);

    /* Without the play-now flag this would take a day. */
    int play_now = 1;
    set_start(board);
    CHECK(getmove(board, BLACK, 86400, reply, &play_now, NEW_GAME, 0, NULL) == UNKNOWN);
    CHECK(*cell(board, 13) + *cell(board, 14) + *cell(board, 15) + *cell(board, 16) == (BLACK | MAN));

    *cell(board, 18) = 7;
    CHECK(getmove(board, WHITE, 1, reply, &play_now, 0, 0, NULL) == UNKNOWN && strstr(reply, "Cannot play"));
    return 0;
}
