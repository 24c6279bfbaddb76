/* Drives an engine library as CheckerBoard does, and prints each game as PDN for `crownhead replay` to check.
 *
 * Usage: host LIBRARY [COMMAND]... The engine's `about` goes to standard error. With commands it plays no games, but
 * prints the reply to each. The command `move` prints the claim and the status line for two kings against one, and
 * `game` plays a game of the engine's own rules, with `islegal` and the engine's records of moves as the only guides.
 * `clicks FEN` prints how many pairs of clicks `islegal` allows, and how many different moves those make. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define dlopen(path, flags) LoadLibraryA(path)
#define dlsym(library, name) GetProcAddress(library, name)
#define THREAD_RESULT DWORD
typedef HANDLE Thread;
#define start_thread(thread, run) ((*(thread) = CreateThread(NULL, 0, run, NULL, 0, NULL)) != NULL)
#define join_thread(thread) WaitForSingleObject(thread, INFINITE)
#define pause_briefly() Sleep(1)
#else
#include <dlfcn.h>
#include <pthread.h>
#include <time.h>
#define WINAPI
#define THREAD_RESULT void *
typedef pthread_t Thread;
#define start_thread(thread, run) (pthread_create(thread, NULL, run, NULL) == 0)
#define join_thread(thread) pthread_join(thread, NULL)
#define pause_briefly() nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL)
#endif

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))

enum { WHITE = 1, BLACK = 2, MAN = 4, KING = 8 };
enum { DRAW, WIN, LOSS, UNKNOWN };
enum { RESET_MOVES = 1, MILLISECOND_CLOCK = 1 << 2, MOST_PLIES = 250 };

typedef int Board[8][8];

typedef struct {
    int x, y;
} Place;

typedef struct {
    int jumps, new_piece, old_piece;
    Place from, to, path[12], taken[12];
    int taken_pieces[12];
} Move;

static int (WINAPI *getmove)(Board, int, double, char *, int *, int, int, Move *);
static int (WINAPI *islegal)(Board, int, int, int, Move *);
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
    char fen[256], history[256 + 8 * MOST_PLIES];
    int color = BLACK, play_now = 0, claims[3] = {UNKNOWN, UNKNOWN, UNKNOWN};
    write_fen(fen, board, color);
    printf("[Event \"host\"]\n[FEN \"%s\"]\n", fen);
    sprintf(history, "set gamehist %s", fen);
    for (int ply = 0; ply < MOST_PLIES; ply++) {
        Board before;
        memcpy(before, board, sizeof before);
        CHECK(enginecommand(history, reply) == 1);
        int claim = getmove(board, color, 0.002, reply, &play_now, info | (ply == 0 ? RESET_MOVES : 0), more_info, NULL);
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
        /* The history is the position after the last capture or move of a man, and the kings' moves since. */
        int from, to;
        if (sscanf(reply, "%d-%d", &from, &to) == 2 && *cell(before, from) & KING) {
            sprintf(history + strlen(history), " %d-%d", from, to);
        } else {
            sprintf(history, "set gamehist %s", fen);
        }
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

static struct {
    Board board;
    char status[1024];
    int play_now, claim;
} search;

static THREAD_RESULT WINAPI search_for_a_day(void *unused) {
    (void)unused;
    search.claim = getmove(search.board, BLACK, 86400, search.status, &search.play_now, RESET_MOVES, 0, NULL);
    return 0;
}

/* CheckerBoard's window polls the status line and sends commands while another thread searches. An engine that
 * shows no progress, or makes a command wait for the search, hangs here. */
static void use_the_window_during_a_search(void) {
    Thread thread;
    set_start(search.board);
    CHECK(start_thread(&thread, search_for_a_day));
    while (strstr(search.status, ", depth ") == NULL || strstr(search.status, ", line ") == NULL) {
        pause_briefly();
    }
    CHECK(enginecommand("name", reply) == 1 && enginecommand("get gametype", reply) == 1);
    CHECK(enginecommand("set gamehist B:W21-32:B1-12", reply) == 1);
    search.play_now = 1;
    join_thread(thread);
    int advanced = 0;
    for (int square = 13; square <= 16; square++) {
        advanced += *cell(search.board, square);
    }
    CHECK(search.claim == UNKNOWN && advanced == (BLACK | MAN));
}

/* White is a king down, and takes the draw by repetition that only the history shows. The database would see that
 * Black need not repeat. */
static void use_the_history_after_a_reset(void) {
    Board board = {{0}};
    int play_now = 0;
    *cell(board, 1) = *cell(board, 2) = BLACK | KING;
    *cell(board, 28) = WHITE | KING;
    CHECK(enginecommand("set enable_wld 0", reply) == 1);
    CHECK(enginecommand("set gamehist B:WK32:BK1,K2 1-5 32-28 5-1", reply) == 1);
    CHECK(getmove(board, WHITE, 0.01, reply, &play_now, RESET_MOVES, 0, NULL) == UNKNOWN);
    CHECK(strncmp(reply, "28-32, +0.00,", 13) == 0);
    CHECK(enginecommand("set enable_wld 1", reply) == 1);
}

/* CheckerBoard's number for a square, which depends on the game. */
static int number_of(Place place, int game_type) {
    int italian = 4 * place.y + place.x / 2 + 1;
    return game_type == 22 ? italian : game_type == 24 || game_type == 29 ? 33 - italian : 4 * place.y + 4 - place.x / 2;
}

static int ends_on_or_takes(const Move *move, int square, int game_type) {
    int found = number_of(move->to, game_type) == square;
    for (int hop = 0; hop < move->jumps; hop++) {
        found |= number_of(move->taken[hop], game_type) == square;
    }
    return found;
}

static void make(Board board, const Move *move) {
    CHECK(board[move->from.x][move->from.y] == move->old_piece);
    board[move->from.x][move->from.y] = 0;
    for (int hop = 0; hop < move->jumps; hop++) {
        Place taken = move->taken[hop], landing = move->path[hop + 1];
        CHECK(board[taken.x][taken.y] == move->taken_pieces[hop] && abs(landing.x - taken.x) == abs(landing.y - taken.y));
        board[taken.x][taken.y] = 0;
    }
    board[move->to.x][move->to.y] = move->new_piece;
}

/* A person who clicks at random against the engine. It prints each move's landing squares as columns and rows. */
static void play_by_records(void) {
    Board board, engines;
    int play_now = 0, color = WHITE;
    CHECK(enginecommand("get gametype", reply) == 1);
    int game_type = atoi(reply);
    printf("%d", game_type);
    set_start(board);
    for (int ply = 0; ply < MOST_PLIES; ply++, color ^= WHITE | BLACK) {
        Move move = {0}, legal;
        int count = 0;
        for (int ends = 0; ends < 32 * 32; ends++) {
            int from = ends / 32 + 1, to = ends % 32 + 1;
            if (islegal(board, color, from, to, &legal)) {
                CHECK(number_of(legal.from, game_type) == from && ends_on_or_takes(&legal, to, game_type));
                move = rand() % ++count == 0 ? legal : move;
            }
        }
        if (count == 0) {
            break;
        }
        memcpy(engines, board, sizeof engines);
        if (color == BLACK) {
            getmove(engines, color, 0.002, reply, &play_now, ply == 1 ? RESET_MOVES : 0, 0, &move);
        }
        make(board, &move);
        CHECK(color == WHITE || memcmp(engines, board, sizeof engines) == 0);
        printf(" %d%d", move.from.x, move.from.y);
        for (int hop = 1; hop <= (move.jumps ? move.jumps : 1); hop++) {
            printf("-%d%d", move.path[hop].x, move.path[hop].y);
        }
    }
    printf("\n");
}

/* Returns the side to move. */
static int read_fen(Board board, const char *fen) {
    int side = 0, rank = MAN;
    for (const char *at = fen + 1; *at != 0; at++) {
        char *end;
        int square = (int)strtol(at, &end, 10);
        if (square > 0) {
            *cell(board, square) = side | rank;
            at = end - 1;
        }
        side = *at == 'W' ? WHITE : *at == 'B' ? BLACK : side;
        rank = *at == 'K' ? KING : MAN;
    }
    return fen[0] == 'W' ? WHITE : BLACK;
}

static void count_clicks(const char *fen) {
    static Move moves[32 * 32];
    Board board = {{0}};
    int color = read_fen(board, fen), allowed = 0, different = 0;
    for (int ends = 0; ends < 32 * 32; ends++) {
        if (islegal(board, color, ends / 32 + 1, ends % 32 + 1, &moves[different])) {
            int first = 0;
            while (memcmp(&moves[first], &moves[different], sizeof(Move)) != 0) {
                first++;
            }
            allowed++;
            different += first == different;
        }
    }
    printf("%d %d\n", allowed, different);
}

static void obey(const char *command) {
    if (strncmp(command, "clicks ", 7) == 0) {
        count_clicks(command + 7);
        return;
    }
    if (strcmp(command, "game") == 0) {
        play_by_records();
        return;
    }
    Board board = {{0}};
    int play_now = 0;
    *cell(board, 1) = *cell(board, 2) = BLACK | KING;
    *cell(board, 32) = WHITE | KING;
    int is_opening = strcmp(command, "open") == 0;
    if (is_opening) {
        set_start(board);
    }
    int is_move = is_opening || strcmp(command, "move") == 0;
    int result = is_move ? getmove(board, BLACK, 0.01, reply, &play_now, RESET_MOVES, 0, NULL) : enginecommand(command, reply);
    printf("%d %s\n", result, reply);
}

int main(int count, char **arguments) {
    CHECK(count >= 2);
    void *library = dlopen(arguments[1], RTLD_NOW);
    CHECK(library != NULL);
    *(void **)&getmove = dlsym(library, "getmove");
    *(void **)&enginecommand = dlsym(library, "enginecommand");
    *(void **)&islegal = dlsym(library, "islegal");
    CHECK(getmove != NULL && islegal != NULL && enginecommand != NULL);
    if (count > 2) {
        for (int index = 2; index < count; index++) {
            obey(arguments[index]);
        }
        return 0;
    }

    CHECK(enginecommand("name", reply) == 1 && strncmp(reply, "Crownhead", 9) == 0);
    CHECK(enginecommand("get protocolversion", reply) == 1 && strcmp(reply, "2") == 0);
    CHECK(enginecommand("get gametype", reply) == 1 && strcmp(reply, "21") == 0);
    CHECK(enginecommand("no such command", reply) == 0);
    CHECK(enginecommand("get book", reply) == 1 && strcmp(reply, "3") == 0);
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

    use_the_window_during_a_search();
    use_the_history_after_a_reset();

    int play_now = 0;
    *cell(board, 18) = 7;
    CHECK(getmove(board, WHITE, 1, reply, &play_now, 0, 0, NULL) == UNKNOWN && strstr(reply, "Cannot play"));
    return 0;
}
