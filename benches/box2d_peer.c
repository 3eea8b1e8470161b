// Steps a workload with Box2D 3 on one core, and prints where each ball ends: x, y and its radius.
//
// usage: box2d_peer STEPS_PER_SECOND SUBSTEPS HERTZ < BALLS.txt
// The input is in px and seconds: width, height, duration, gravity, friction and restitution, then x, y, vx, vy and
// the radius of each ball.
#include <box2d/box2d.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BALLS = 1000000, WALL = 50, PX_PER_METRE = 100 };

static b2BodyId balls[MOST_BALLS];
static float radii[MOST_BALLS];

int main(int argc, char **argv) {
  float width, height, duration, gravity, friction, restitution;
  if (argc != 4 || scanf("%f %f %f %f %f %f", &width, &height, &duration, &gravity, &friction, &restitution) != 6) {
    return 2;
  }
  int rate = atoi(argv[1]);
  int substeps = atoi(argv[2]);

  b2SetLengthUnitsPerMeter(PX_PER_METRE);
  b2WorldDef world_def = b2DefaultWorldDef();
  world_def.gravity = (b2Vec2){0, gravity};
  world_def.contactHertz = atof(argv[3]);
  b2WorldId world = b2CreateWorld(&world_def);

  b2ShapeDef shape = b2DefaultShapeDef();
  shape.material.friction = friction;
  shape.material.restitution = restitution;
  b2BodyDef ground_def = b2DefaultBodyDef();
  b2BodyId ground = b2CreateBody(world, &ground_def);
  b2Polygon walls[] = {
      b2MakeOffsetBox(WALL, height, (b2Vec2){-WALL, height / 2}, b2Rot_identity),
      b2MakeOffsetBox(WALL, height, (b2Vec2){width + WALL, height / 2}, b2Rot_identity),
      b2MakeOffsetBox(width, WALL, (b2Vec2){width / 2, -WALL}, b2Rot_identity),
      b2MakeOffsetBox(width, WALL, (b2Vec2){width / 2, height + WALL}, b2Rot_identity),
  };
  for (int side = 0; side < 4; side++) {
    b2CreatePolygonShape(ground, &shape, &walls[side]);
  }

  int count = 0;
  float x, y, vx, vy;
  while (count < MOST_BALLS && scanf("%f %f %f %f %f", &x, &y, &vx, &vy, &radii[count]) == 5) {
    b2BodyDef body = b2DefaultBodyDef();
    body.type = b2_dynamicBody;
    body.position = (b2Vec2){x, y};
    body.linearVelocity = (b2Vec2){vx, vy};
    balls[count] = b2CreateBody(world, &body);
    b2CreateCircleShape(balls[count], &shape, &(b2Circle){{0, 0}, radii[count]});
    count++;
  }

  for (int step = 0; step < (int)(duration * rate + 0.5f); step++) {
    b2World_Step(world, 1.0f / rate, substeps);
  }
  printf("x,y,radius\n");
  for (int index = 0; index < count; index++) {
    b2Vec2 position = b2Body_GetPosition(balls[index]);
    printf("%f,%f,%f\n", position.x, position.y, radii[index]);
  }
  return 0;
}
