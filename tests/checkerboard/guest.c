/* A faulty CheckerBoard engine. It prints without ending its line, and then does what GUEST_FAULT says. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int enginecommand(const char *command, char *reply) {
    fputs("chatter", stdout);
    fflush(stdout);
    strcpy(reply, "Guest");
    return strcmp(command, "name") == 0;
}

int getmove(int board[8][8], int color, double seconds, char *status, const int *play_now, int info, int more,
            const void *move) {
    (void)seconds, (void)play_now, (void)info, (void)more, (void)move;
    const char *fault = getenv("GUEST_FAULT");
    if (fault && strcmp(fault, "crash") == 0) abort();
    strcpy(status, "I pass");
    board[1][0] = color;
    return 1;
}
