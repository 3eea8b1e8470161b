// Steps a workload with Box2D 3 on one core, and prints how each body ends: x, y, its radius, vx, vy and its angle.
//
// usage: box2d_peer STEPS_PER_SECOND SUBSTEPS HERTZ SLOWEST_BOUNCE [RECYCLE_DISTANCE] < BODIES.txt
// The input is in px and seconds: width, height, duration, gravity, friction and restitution, then for each body x, y,
// vx, vy, its radius, its mass, and its shape: 0 for a ball, 1 for a square block, whose radius is half its side, or the
// number of a regular polygon's sides.
#include <box2d/box2d.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BODIES = 1000000, WALL = 50, PX_PER_METRE = 100 };

static b2BodyId bodies[MOST_BODIES];
static float radii[MOST_BODIES];

int main(int argc, char **argv) {
  float width, height, duration, gravity, friction, restitution;
  if (argc < 5 || scanf("%f %f %f %f %f %f", &width, &height, &duration, &gravity, &friction, &restitution) != 6) {
    return 2;
  }
  int rate = atoi(argv[1]);
  int substeps = atoi(argv[2]);

  b2SetLengthUnitsPerMeter(PX_PER_METRE);
  b2WorldDef world_def = b2DefaultWorldDef();
  world_def.gravity = (b2Vec2){0, gravity};
  world_def.contactHertz = atof(argv[3]);
  world_def.restitutionThreshold = atof(argv[4]);
  b2WorldId world = b2CreateWorld(&world_def);
  if (argc > 5) {
    b2World_SetContactRecycleDistance(world, atof(argv[5]));
  }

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
  float x, y, vx, vy, radius, mass;
  int sides;
  while (count < MOST_BODIES && scanf("%f %f %f %f %f %f %d", &x, &y, &vx, &vy, &radius, &mass, &sides) == 7) {
    b2BodyDef body = b2DefaultBodyDef();
    body.type = b2_dynamicBody;
    body.position = (b2Vec2){x, y};
    body.linearVelocity = (b2Vec2){vx, vy};
    bodies[count] = b2CreateBody(world, &body);
    shape.density = mass / (radius * radius * (sides == 1 ? 4 : B2_PI));
    if (sides > 2) {
      b2Vec2 corners[B2_MAX_POLYGON_VERTICES];
      for (int corner = 0; corner < sides; corner++) {
        float angle = 2 * B2_PI * corner / sides;
        corners[corner] = (b2Vec2){radius * cosf(angle), radius * sinf(angle)};
      }
      b2Hull hull = b2ComputeHull(corners, sides);
      b2Polygon polygon = b2MakePolygon(&hull, 0);
      b2CreatePolygonShape(bodies[count], &shape, &polygon);
    } else if (sides == 1) {
      b2Polygon square = b2MakeSquare(radius);
      b2CreatePolygonShape(bodies[count], &shape, &square);
    } else {
      b2CreateCircleShape(bodies[count], &shape, &(b2Circle){{0, 0}, radius});
    }
    radii[count] = radius;
    count++;
  }

  for (int step = 0; step < (int)(duration * rate + 0.5f); step++) {
    b2World_Step(world, 1.0f / rate, substeps);
  }
  printf("x,y,radius,vx,vy,angle\n");
  for (int index = 0; index < count; index++) {
    b2Vec2 position = b2Body_GetPosition(bodies[index]);
    b2Vec2 velocity = b2Body_GetLinearVelocity(bodies[index]);
    b2Rot turn = b2Body_GetRotation(bodies[index]);
    float angle = atan2f(turn.s, turn.c) * 180 / B2_PI;
    printf("%f,%f,%f,%f,%f,%f\n", position.x, position.y, radii[index], velocity.x, velocity.y, angle);
  }
  return 0;
}
